import type { Variation } from "./variation.ts";

const PEOPLE = [
  { name: "Ada Wren", id: "3f2b8c1e-7a54-4d09-9b6e-52c0e8a1d7f3", email: "aw@ab.org" },
  { name: "Tom Hale", id: "c81d4e27-05b9-4f6a-a3d2-9e7b10f45c68", email: "th@cd.net" },
];

export function addressBook(vary: Variation) {
  return {
    people: PEOPLE.map(({ name, id, email }, person) => ({
      name: vary.pattern(name),
      id: vary.uuid(id),
      email: vary.pattern(email),
      phones: ["MOBILE", "HOME", "WORK"].map((type, phone) => ({
        number: vary.pattern(`555-01${person}${phone}`),
        type,
      })),
      last_updated: vary.time(`2024-05-1${person}T09:41:27.518304762Z`),
    })),
  };
}
