// discord.js's builders throw on whatever they know Discord to refuse.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import {
  type APIApplicationCommandOption,
  type ApplicationCommandOptionBase,
  ApplicationCommandOptionType,
  type RESTPostAPIChatInputApplicationCommandsJSONBody as Command,
  EmbedBuilder,
  embedLength,
  SlashCommandBuilder,
  type SlashCommandSubcommandBuilder,
} from "discord.js";
import { umpire } from "./service.js";

/** The builders leave `undefined` in what was not set. */
const plain = (value: object): unknown => JSON.parse(JSON.stringify(value));

/** As the builders write it. */
function spelt(option: APIApplicationCommandOption): APIApplicationCommandOption {
  if (option.type !== ApplicationCommandOptionType.Subcommand) return { required: false, ...option };
  return { ...option, options: (option.options ?? []).map((inner) => ({ required: false, ...inner })) };
}

function addOption(
  command: SlashCommandBuilder | SlashCommandSubcommandBuilder,
  option: APIApplicationCommandOption,
): void {
  const named = <T extends ApplicationCommandOptionBase>(builder: T): T =>
    builder
      .setName(option.name)
      .setDescription(option.description)
      .setRequired(option.required ?? false);
  if (option.type === ApplicationCommandOptionType.Boolean) {
    command.addBooleanOption(named);
    return;
  }
  if (option.type === ApplicationCommandOptionType.Integer) {
    const { min_value = 0, max_value = 0 } = option;
    command.addIntegerOption((builder) => named(builder.setMinValue(min_value).setMaxValue(max_value)));
    return;
  }
  if (option.type === ApplicationCommandOptionType.Subcommand && command instanceof SlashCommandBuilder) {
    command.addSubcommand((builder) => {
      for (const inner of option.options ?? []) addOption(builder, inner);
      return builder.setName(option.name).setDescription(option.description);
    });
    return;
  }
  assert.ok(option.type === ApplicationCommandOptionType.String, `add a builder for options of type ${option.type}`);
  command.addStringOption((builder) => {
    if (option.autocomplete !== undefined) builder.setAutocomplete(option.autocomplete);
    if (option.max_length !== undefined) builder.setMaxLength(option.max_length);
    if (option.choices) builder.setChoices(option.choices);
    return named(builder);
  });
}

test("the builders make each of `umpire discord-commands`", () => {
  const printed = execFileSync(process.env.UMPIRE ?? "target/debug/umpire", ["discord-commands"], { encoding: "utf8" });
  const commands: Command[] = JSON.parse(printed);
  assert.ok(commands.some(({ name }) => name === "roll"));
  for (const command of commands) {
    const builder = new SlashCommandBuilder().setName(command.name).setDescription(command.description);
    const options = (command.options ?? []).map(spelt);
    for (const option of options) addOption(builder, option);
    assert.deepEqual(plain(builder.toJSON()), { ...command, options });
    // The builders let these two pass, and Discord does not.
    assert.equal(new Set(options.map(({ name }) => name)).size, options.length);
    assert.ok(options.every(({ required }, index) => !required || index === 0 || options[index - 1]?.required));
  }
});

test("EmbedBuilder makes the roll and the odds of every example in the catalogue", async (context) => {
  let messages = 0;
  for (const { id: ruleset } of (await umpire.GET("/v1/rulesets")).data?.rulesets ?? []) {
    const described = await umpire.GET("/v1/rulesets/{ruleset}", { params: { path: { ruleset } } });
    assert.ok(described.data, ruleset);
    for (const [resolution, { example }] of Object.entries(described.data.resolutions)) {
      const params = { path: { ruleset, resolution } };
      const { input } = example as { input: Record<string, unknown> };
      const answers = [
        await umpire.POST("/v1/rulesets/{ruleset}/{resolution}", {
          params,
          body: { input, seed: "builders", include: ["discord", "luck"] },
        }),
        await umpire.POST("/v1/rulesets/{ruleset}/{resolution}/odds", {
          params,
          body: { input, include: ["discord"] },
        }),
      ];
      for (const { data, response } of answers) {
        assert.ok(data?.discord, response.url);
        const { content, embeds } = data.discord;
        for (const embed of embeds) {
          // Only the setters validate. The constructor does not.
          const built = new EmbedBuilder()
            .setTitle(embed.title)
            .setDescription(embed.description ?? null)
            .setColor(embed.color)
            .setFields(embed.fields);
          assert.deepEqual(plain(built.toJSON()), embed, response.url);
        }
        const length = embeds.reduce((sum, embed) => sum + embedLength(embed), 0);
        assert.ok(content.length <= 2000 && embeds.length <= 10 && length > 0 && length <= 6000, response.url);
        messages += 1;
      }
    }
  }
  assert.ok(messages > 0);
  context.diagnostic(`${messages} messages`);
});
