// The example's handler, between the real service and a stand-in for Discord's REST API.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import test, { after } from "node:test";
import {
  ApplicationCommandOptionType,
  ApplicationCommandType,
  ChatInputCommandInteraction,
  Client,
  InteractionResponseType,
  InteractionType,
  type RESTPatchAPIWebhookWithTokenMessageJSONBody as Message,
} from "discord.js";
import { command, handle } from "../../examples/discord_bot.js";

const user = { id: "4", username: "north" };
const received: { route: string; body: unknown }[] = [];
const discord = createServer(async (request, response) => {
  received.push({ route: `${request.method} ${decodeURIComponent(request.url ?? "")}`, body: await json(request) });
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify({ id: "5", channel_id: "3", author: user }));
}).listen(0, "127.0.0.1");
await once(discord, "listening");
const client = new Client({
  intents: [],
  rest: { api: `http://127.0.0.1:${(discord.address() as AddressInfo).port}` },
});
client.rest.setToken("unused");
after(async () => {
  await client.destroy();
  discord.close().closeAllConnections();
});

async function send(values: { attacker: string; defender: string; odds?: boolean }): Promise<Message> {
  const declared = command.toJSON();
  const options = Object.entries(values).map(([name, value]) => {
    const type = typeof value === "string" ? ApplicationCommandOptionType.String : ApplicationCommandOptionType.Boolean;
    assert.equal(declared.options?.find((option) => option.name === name)?.type, type);
    return { name, type, value };
  });
  const event = {
    id: "1",
    application_id: "2",
    token: "token",
    type: InteractionType.ApplicationCommand,
    user,
    entitlements: [],
    authorizing_integration_owners: {},
    data: { id: "6", name: declared.name, type: ApplicationCommandType.ChatInput, options },
  };
  // The constructor is private, since the gateway usually calls it.
  await handle(Reflect.construct(ChatInputCommandInteraction, [client, event]));

  const [deferral, edit, ...more] = received.splice(0);
  assert.ok(deferral && edit && more.length === 0);
  assert.match(deferral.route, /^POST \/v10\/interactions\/1\/token\/callback/);
  assert.equal((deferral.body as { type: number }).type, InteractionResponseType.DeferredChannelMessageWithSource);
  assert.equal(edit.route, "PATCH /v10/webhooks/2/token/messages/@original");
  const message = edit.body as Message;
  assert.deepEqual(message.allowed_mentions, { parse: [] });
  return message;
}

const regiments = { attacker: "3 stands C3 A5 W4 R3 D3, Cleave 2", defender: "3 stands C2 A4 W4 R2 D2, Shield" };

test("a roll is posted with its dice", async () => {
  const { content, embeds } = await send(regiments);
  assert.match(content ?? "", /^\*\*15 strikes, \d+ hits?/);
  assert.match(embeds?.[0]?.description ?? "", /15 strikes, needing 3 or less/);
  assert.match(JSON.stringify(embeds?.[0]?.fields), /seed [0-9a-f]{32}/);
});

test("odds are posted, and are the same each time", async () => {
  const message = await send({ ...regiments, odds: true });
  assert.match(JSON.stringify(message.embeds), /stands lost.*\d%/i);
  assert.deepEqual(await send({ ...regiments, odds: true }), message);
});

test("a player's mistake is explained", async () => {
  const { content, embeds } = await send({ ...regiments, attacker: "3 stands C3 C4 A5" });
  assert.match(content ?? "", /attacker.*clash.*twice/);
  assert.deepEqual(embeds, []);
});
