import createClient from "openapi-fetch";
import type { paths } from "umpire-api";

export const umpire = createClient<paths>({
  baseUrl: process.env.UMPIRE_URL,
  headers: { Authorization: `Bearer ${process.env.UMPIRE_KEY}` },
});
