// A /clash command for a discord.js bot. docs/bot-authors.md shows how to add it to yours.

import { type ChatInputCommandInteraction, escapeMarkdown, SlashCommandBuilder } from "discord.js";
import createClient from "openapi-fetch";
import type { components, paths } from "umpire-api";

type Schemas = components["schemas"];
type Reply = Pick<Schemas["DiscordMessage"], "content" | "embeds">;

const { UMPIRE_URL = "http://127.0.0.1:8080", UMPIRE_KEY } = process.env;
const umpire = createClient<paths>({
  baseUrl: UMPIRE_URL,
  headers: UMPIRE_KEY ? { Authorization: `Bearer ${UMPIRE_KEY}` } : {},
});

export const command = new SlashCommandBuilder()
  .setName("clash")
  .setDescription("Resolve a Conquest clash")
  .addStringOption((option) =>
    option.setName("attacker").setDescription("Such as: 3 stands C3 A5 W4 R3 D3, Cleave 2").setRequired(true),
  )
  .addStringOption((option) =>
    option.setName("defender").setDescription("Such as: 3 stands C2 A4 W4 R2 D2, Shield").setRequired(true),
  )
  .addBooleanOption((option) => option.setName("odds").setDescription("Show the odds and roll nothing"));

export async function handle(interaction: ChatInputCommandInteraction): Promise<void> {
  // Discord waits only three seconds for a first answer.
  await interaction.deferReply();
  const { options } = interaction;
  const input = { attacker: options.getString("attacker", true), defender: options.getString("defender", true) };
  const { content, embeds } = await clash(input, options.getBoolean("odds") ?? false).catch((error: unknown) => {
    console.error(error);
    return text("Umpire did not answer. Try again.");
  });
  // A reply may quote what the player typed, which must ping nobody.
  await interaction.editReply({ content, embeds, allowedMentions: { parse: [] } });
}

async function clash(input: Schemas["ConquestMeleeInput"], odds: boolean): Promise<Reply> {
  const body = { input, include: ["discord"] } satisfies Schemas["ConquestClashRollRequest"];
  const request = { body, signal: AbortSignal.timeout(30_000) };
  const { data, error } = odds
    ? await umpire.POST("/v1/rulesets/conquest-2026/clash/odds", request)
    : await umpire.POST("/v1/rulesets/conquest-2026/clash", request);
  if (error) return text(error.detail);
  if (!data.discord) throw new Error("The answer has no `discord` message");
  return data.discord;
}

function text(words: string): Reply {
  return { content: escapeMarkdown(words).slice(0, 2000), embeds: [] };
}
