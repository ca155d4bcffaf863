import type { Variation } from "./variation.ts";

const INTEGERS = [
  2312345434234, 31415926, 43161592, 23141596, 61415923, 323423434343443, 53141926, 13145926,
  323423434343443, 43161592,
];

const DOUBLES = [
  2312.345434234, 31415.926, 4316.1592, 23141.596, 614159.23, 3234234.34343443, 53141.926,
  13145.926, 323423.434343443, 43161.592,
];

function numberedFields(values: unknown[]) {
  return Object.fromEntries(values.map((value, index) => [`field${index + 1}`, value]));
}

export const integers = (vary: Variation) => numberedFields(INTEGERS.map(vary.number));
export const doubles = (vary: Variation) => numberedFields(DOUBLES.map(vary.number));
export const strings = (vary: Variation) => numberedFields(DOUBLES.map(vary.number).map(String));
export const integerArray = (vary: Variation) => ({ field1: INTEGERS.map(vary.number) });
export const doubleArray = (vary: Variation) => ({ field1: DOUBLES.map(vary.number) });

const POSTS = [
  {
    title: "A week by the sea",
    content:
      "Seven days of wind, cold swims and very good bread, in a village where the bus calls twice a day.",
    tags: ["travel", "coast", "summer"],
    comments: [
      ["marta", "That looks wonderful!"],
      ["owen", "Which beach was this?"],
      ["priya", "I miss that bakery."],
      ["tomas", "Take me next time."],
    ],
  },
  {
    title: "Fixing an old bike",
    content:
      "It needed a chain, two tyres and a lot of patience, but it now runs better than my new one ever did.",
    tags: ["cycling", "repair", "howto"],
    comments: [
      ["lena", "Thanks for the guide."],
      ["marta", "Mine has the same fault."],
      ["kofi", "What did it all cost?"],
      ["owen", "Nice work on the paint."],
      ["ines", "Saved for the weekend."],
    ],
  },
] as const;

export function nested(vary: Variation) {
  return {
    user_id: vary.number(12345),
    username: vary.pattern("river_walker"),
    email: `${vary.pattern("walker")}@example.com`,
    date_joined: vary.time("2021-03-14"),
    is_active: true,
    profile: {
      full_name: vary.pattern("Robin Walker"),
      age: vary.number(34),
      address: vary.pattern("42 Mill Lane, Eastbrook"),
      phone_number: vary.pattern("555-0142-778"),
    },
    posts: POSTS.map(({ title, content, tags, comments }, postIndex) => ({
      post_id: vary.number(101 + postIndex),
      title: vary.text(title),
      content: vary.text(content),
      date_created: vary.time("2023-06-02"),
      likes: vary.number(48 + postIndex),
      tags: tags.map(vary.pattern),
      comments: comments.map(([author, remark], index) => ({
        comment_id: vary.number(1001 + 10 * postIndex + index),
        author: vary.pattern(author),
        content: vary.text(remark),
        date_created: vary.time("2023-06-03"),
        likes: vary.number(3 + index),
      })),
    })),
  };
}
