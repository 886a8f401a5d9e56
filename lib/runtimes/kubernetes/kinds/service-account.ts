import { defineKind } from "./kind";

export const serviceAccount = defineKind({
  name: "ServiceAccount",
  described: { line: /^Image pull secrets:/m, read: () => ({}) },
  schema: {},
  read: (_, base) => base,
});
