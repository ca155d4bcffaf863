// What the words in a key or a string say about who chose it. Most of these lists are allow-lists,
// so a word that is missing costs bytes and leaks nothing.

const list = (words: string): Set<string> => new Set(fold(words).split(/\s+/));
const stems = (words: string): RegExp => new RegExp([...list(words)].join("|"));

/** Keys that usually hold the tag of a union. */
const TAG_KEYS = list(`type typename kind event op opcode operation action method cmd command verb
  typ tipo art aktion ereignis accion evento acao тип событие 类型 事件 タイプ 種類 타입`);

/** Keys whose values come from a list that is the same for every client. */
const CATALOGUE_KEYS = list(`symbol ticker pair instrument market exchange currency unit format
  encoding model object table stream channel topic severity animation anim modality subtype`);

/** A key that contains one of these, in any position, holds a secret. */
const SECRET_STEMS = stems(`passw passphrase passcode pwd secret token credential cookie signature
  apikey accesskey privkey privatekey keystore bearer oauth authoriz authent jwt csrf mnemonic
  creditcard cardnumber kennwort geheim schlussel zugang anmeld contrasena credencia senha segredo
  motdepasse identifiant jeton wachtwoord losenord hasło sifre пароль секрет токен ключ 密码 密碼
  密钥 令牌 凭证 认证 秘密 パスワード 認証 トークン 비밀 인증 토큰`);

/** So does a key that is about one of these. */
const SECRET_KEYS = list(`auth pass pw pin otp totp mfa cvv cvc key cred sid login access headers
  cert certificate license vault wallet clave chave`);

/** A key that contains one of these, in any position, is private. */
const PRIVATE_STEMS = stems(`session private sensitive confidential secur sitzung sesion sessao
  сессия 会话`);

/** So is a key that is about one of these. */
const PRIVATE_KEYS = list(`identity user author sender recipient owner account profile customer
  patient employee student person personal contact address email phone ssn bank iban billing
  benutzer nutzer kunde konto absender usuario utilisateur utente пользователь 用户 ユーザー 사용자`);

/** Even a number under one of these tells where someone is, or something else about them. */
const PERSONAL_FACTS = list(`lat latitude lon lng longitude location coordinates coords geo gps zip
  zipcode postcode postal street city ip age dob birth birthday birthdate gender salary balance tel
  mobile`);

/** Their strings name someone or something, but the objects under them are not private. */
const IDENTITY_KEYS = list(`id uid name username nickname nick handle player member peer client from
  to by who actor creator`);

const FREE_TEXT_KEYS = list(`text body content comment title note query description subject caption
  summary bio transcript prompt`);

/** These add nothing to what a key holds: `userInfo` is about a user. */
const FILLERS = list("id name info data detail list map");

/** Keys of objects whose own keys are usually names or ids. */
const DIRECTORY_KEYS = list(`players members clients peers participants devices rooms cursors
  scores leaderboard balances votes presence presences online typing joins leaves friends`);

/** Plurals that hold fields and not a collection. */
const FIELD_GROUPS = list(`args attributes attrs bounds changes coords details fields flags inputs
  metrics options opts params parameters pos properties props settings stats status updates values`);

/** Keys of objects that hold only the fields that changed. */
const PATCH_KEYS = list("patch change delta diff update set field");

/** Words that programs use for kinds of message and for states. */
const PROTOCOL_WORDS = list(`ack active add alive answer append ask attack away batch begin bid book
  busy buy call cancel candidate candle change chat clear click close complete connect create data
  dead debug delete delta depth despawn diff disconnect done down east edit end enter error event
  exit fail failure fatal fill finish fire get heartbeat hello high hit idle inactive info init
  input insert join jump keepalive leave left limit load log long low medium message move msg new
  next north notice notification notify off offer offline ok on online open order partial patch
  pause pending ping pong presence progress publish push put quote read ready reject remove replace
  reply request reset response result resume retain right run running sell send set shoot short
  snapshot south spawn start state status stop stopped subscribe subscription success sync tick
  ticker timeout trade typing unsubscribe up update walk warn warning welcome west write
  abort accept assistant available block bot bulk cached chunk completion confirm created crouch
  default deny disable draft enable execute expire false full healthy incremental invalid kline
  level lock login logout maker market match modify mute normal none not null player queue receive
  refresh resolve room sent signal skip stream submit system taker trace true unavailable unknown
  unlock unmute valid wait`);

/** Words that programs use for fields, besides all of the above. */
const FIELD_WORDS = list(`acc accel acceleration after amount angle at audio ball battery before
  black blue bottom buffer camera code color config count cpu current cursor date disk distance doc
  duration enemy first gold gps gyro head heading health height home hp humidity image in index
  inner item last lat latency latitude length link lng local location lon longitude max memory meta
  min mouse network number old orientation origin out outer output password path payload point pos
  position power pressure prev previous price primary px qty rate red remote rotation rx scale score
  secret session size source speed sum sz target temp temperature time timestamp token top total ts
  tx url used value velocity version video voltage volume weight white width world
  state status side symbol mode level severity priority role phase stage direction category class
  currency ticker pair instrument market exchange unit format encoding outcome reason animation anim
  modality subtype zustand estado etat statut stato статус 状态 状態 상태
  admin agent avatar badge channel country display domain family flag given group has icon is label
  language locale method model object permission picture plan rank reasoning region scope setting
  tag team theme timezone tool topic verified voice zone`);

const MAX_TERM_LENGTH = 64;
const TRADING_PAIR = /^[a-z]?[A-Z\d]{2,10}[-/_]?(USD[TC]?|EUR|GBP|JPY|BTC|XBT|ETH)$/;

/** Lower case, without accents. */
function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** `lastHTTPStatus` and `last_http_status` both give last, http and status. */
function wordsOf(text: string): string[] {
  return text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|[\p{Lo}\p{Lm}]+/gu)?.map(fold) ?? [];
}

/** In the singular or the plural. */
function listed(words: Set<string>, word = ""): boolean {
  if (words.has(word)) return true;
  if (!word.endsWith("s")) return false;
  return words.has(word.slice(0, -1)) || words.has(word.replace(/ies$/, "y").replace(/es$/, ""));
}

/** The word that says what a key holds: the last one, or the last before the fillers. */
function isAbout(words: Set<string>, key: string): boolean {
  const all = wordsOf(key);
  const subject = all.findLast((word) => !listed(FILLERS, word));
  return listed(words, all.at(-1)) || listed(words, subject);
}

export function isTagKey(key: string): boolean {
  const words = wordsOf(key);
  return (
    (words.length === 1 && TAG_KEYS.has(words[0] as string)) ||
    /(_type|_kind|Type|Kind|^(msg|message|event)_?type|^event_?[nN]ame)$/.test(key)
  );
}

const hasStem = (pattern: RegExp, key: string): boolean =>
  pattern.test(fold(key).replace(/[\s_-]/g, ""));

export function isSecretKey(key: string): boolean {
  return hasStem(SECRET_STEMS, key) || wordsOf(key).includes("auth") || isAbout(SECRET_KEYS, key);
}

export function isPrivateKey(key: string): boolean {
  return isSecretKey(key) || hasStem(PRIVATE_STEMS, key) || isAbout(PRIVATE_KEYS, key);
}

export function isCatalogueKey(key: string): boolean {
  return listed(CATALOGUE_KEYS, wordsOf(key).at(-1));
}

export function isPersonalFactKey(key: string): boolean {
  return isAbout(PERSONAL_FACTS, key);
}

/** Its strings name a person or a thing, or are a secret. */
export function isIdentityKey(key: string): boolean {
  return !isTagKey(key) && (isAbout(IDENTITY_KEYS, key) || isPrivateKey(key));
}

export function isFreeTextKey(key: string): boolean {
  return isAbout(FREE_TEXT_KEYS, key);
}

export function isPatchKey(key: string): boolean {
  return isAbout(PATCH_KEYS, key);
}

export function isCollectionKey(key: string): boolean {
  const last = wordsOf(key).at(-1) ?? "";
  return /[^su]s$/.test(last) && !FIELD_GROUPS.has(last);
}

/** Such as `players`, `tokens` and `ordersById`. */
export function isDirectoryKey(key: string): boolean {
  const words = wordsOf(key);
  return (
    DIRECTORY_KEYS.has(words.at(-1) ?? "") ||
    words.slice(0, -1).includes("by") ||
    (isCollectionKey(key) && isPrivateKey(key))
  );
}

function isProtocolWord(word = ""): boolean {
  return [word, word.replace(/d$/, ""), word.replace(/(ed|ing)$/, "")].some((form) =>
    listed(PROTOCOL_WORDS, form),
  );
}

/** Such as `open`, `ORDER_FILLED`, `l2update` and `BTC-USD`: it holds nothing private. */
export function isProtocolTerm(text: string): boolean {
  if (text.length > MAX_TERM_LENGTH) return false;
  if (TRADING_PAIR.test(text) && !/\d{5}/.test(text)) return true;
  const words = wordsOf(text.replace(/(?<![a-z])[a-z]\d(?!\d)|L\d$/g, " "));
  const isSpelled = /^[\w.:/-]+$/.test(text) && !/\d\D*\d/.test(text);
  return isSpelled && words.length > 0 && words.every(isProtocolWord);
}

/** Such as `playerMoved` and `phx_reply`, but not `chat:ann`. */
export function endsInProtocolWord(text: string): boolean {
  return isProtocolWord(wordsOf(text).at(-1));
}

const FIELD_LISTS = [
  FIELD_WORDS,
  TAG_KEYS,
  SECRET_KEYS,
  PRIVATE_KEYS,
  PERSONAL_FACTS,
  IDENTITY_KEYS,
  FREE_TEXT_KEYS,
  FILLERS,
];

function isFieldWord(word = ""): boolean {
  return (
    /^[a-z]$/.test(word) || isProtocolWord(word) || FIELD_LISTS.some((words) => listed(words, word))
  );
}

export function endsInFieldWord(key: string): boolean {
  return isFieldWord(wordsOf(key).at(-1));
}

export function hasOnlyFieldWords(key: string): boolean {
  return /^[a-z_]+$/i.test(key) && wordsOf(key).every(isFieldWord);
}
