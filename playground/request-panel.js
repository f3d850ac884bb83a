// The request as JSON and as curl commands, and the match that it is a turn of.

import { oddsCall, rollCall } from "./api.js";
import { curl } from "./curl.js";
import { current } from "./current.js";
import { byId, fill, h } from "./dom.js";
import { standalone } from "./odds-panel.js";
import { ticketOf } from "./ticket.js";

export function rollCommand() {
  return curl(rollCall(standalone()));
}

/** @param {boolean} [isTyped] Whether the JSON is being typed, and so must be left alone. */
export function drawRequest(isTyped) {
  if (!isTyped) {
    byId("json", HTMLTextAreaElement).value = JSON.stringify(current.state.request, null, 2);
    fill(byId("json-fault", HTMLElement));
  }
  byId("curl", HTMLTextAreaElement).value = rollCommand();
  byId("curl-odds", HTMLTextAreaElement).value = curl(oddsCall(standalone()));
  const ticket = ticketOf(current.state.request);
  byId("ticket", HTMLElement).hidden = !ticket;
  if (!ticket) return;
  const match = h("a", { href: `matches/${encodeURIComponent(String(ticket.id))}`, target: "_blank" }, "the match");
  fill(byId("ticket-turn", HTMLElement), `The next roll is turn ${ticket.turn ?? "?"} of `, match, ".");
}
