// Vendors reword their errors every few months, so each pattern describes a kind of message.

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), "i");
}

const USED_UP = /\b(?:hit|reached|exceeded|exhausted|used up|used all|out of|depleted)\b/.source;

/** Any of these nouns, said to be used up. */
function usedUp(nouns: RegExp): RegExp {
  const noun = `(?:${nouns.source})`;
  return new RegExp(`${USED_UP}.{0,50}${noun}|${noun}.{0,50}${USED_UP}`);
}

/** The agent is carrying on by itself. */
export const NOTICE = anyOf(
  /^\W*reconnecting\b/,
  /\bretrying (?:after|in|with)\b/,
  /\b(?<!consider |try |by )(?:switch(?:ing|ed)|falling back) (?:you )?(?:to|from)\b/,
  /\bused \d\d?% of\b/,
  /\b(?:approaching|close to|nearing) .{0,30}limit/,
);

export const PROMPT_TOO_LONG = anyOf(
  /(?:prompt|input|request|message|argument list) (?:is |was |as )?too (?:long|large)(?!.*per min)/,
  /(?:exceed|out of room|too (?:long|large)).{0,50}context/,
  /context[ _](?:window|length|limit).{0,30}(?:exceeded|reached|full)|maximum context length/,
  /token count.{0,40}exceeds/,
  /\bE2BIG\b/,
);

/** Money or an administrator is needed. */
export const BILLING = anyOf(
  /credit balance|\b(?:out of|no|insufficient|not enough)[ _](?:\w+ )?(?:credits?|funds|balance|quota)/,
  /\bspend(?:ing)? (?:limit|cap)/,
  /\bbilling (?:is|has|details|account|error|hard limit)|payment (?:required|method|failed)/,
  /\bmonthly\b.{0,30}(?:limit|quota|allowance|budget)/,
  /(?:account|organization|subscription|allocation|access|plan).{0,30}(?:disabled|suspended|deactivated|expired|lapsed)/,
);

/** The model, or a filter around it, has declined one request. */
export const REFUSED = anyOf(
  /content[ _-]?(?:filter|policy|management)|usage polic(?:y|ies)|prohibited[ _]content/,
  /(?:blocked|flagged|rejected|stopped).{0,40}(?:safety|recitation|policy violation)/,
  /safeguards flagged|\b(?:prompt|message|request|content) was flagged|\bmodel refused\b/,
);

/** The account works, but has not bought this agent. */
export const NOT_IN_PLAN = anyOf(
  /(?:plan|subscription|tier|seat|account|organization).{0,30}does(?: not|n.t) (?:include|cover|have access)/,
  /not (?:included|available) (?:in|on|with|for) .{0,30}(?:plan|tier|subscription)|usage_not_included/,
  /\bupgrade (?:to (?:an? )?(?:paid|plus|pro|max|team|business|enterprise)|your (?:plan|subscription|account))\b/,
  /requires? an? .{0,30}(?:plan|subscription)\b|(?:plan|subscription) (?:is )?required/,
);

/** A plan's allowance, which lasts for hours or days. */
export const PLAN_LIMIT = anyOf(
  usedUp(
    /usage cap|extra usage|allowance|allocation|included (?:\w+ )?(?:requests|messages|usage)/,
  ),
  usedUp(
    /(?:daily|weekly|session|hourly|\d+[- ](?:hour|day)|plan|message)\b.{0,20}(?:limit|quota|cap)/,
  ),
  usedUp(/(?:limit|quota).{0,120}per[ _-]?(?:day|week)/),
  /(?:hit|reached) your (?:[\w.]+ ){0,3}(?<!rate )limit/,
  /\bquota (?:has been )?reached|usage[ _]limit|(?:out of|no more) (?:free )?(?:messages|requests)/,
);

export const WEEKLY = /\bweek(?:ly)?\b|\b(?:7|seven)[-_ ]day|\bmonthly\b(?!.*session)/i;

export const THROTTLED = anyOf(
  /(?<!\/)rate[ _-]?limit(?![\w-]*[./]\w)|too many requests|limiting requests|throttl/,
  /resource.{0,10}exhausted/,
  usedUp(/quota|capacity|token usage/),
);

/** With a reset time, any of these is a limit. */
export const ANY_LIMIT =
  /limit|quota|usage|credits|capacity|allowance|allocation|out of|no more|used all/i;

export const NOT_THE_PLAN = /not your (?:usage|plan)|per[ _-]?min|\b[TR]PM\b/i;

export const LOGIN = anyOf(
  /not (?:logged|signed) in|not authenticated|\/login\b|(?:please|must|to) (?:log|sign) ?in\b/,
  /(?:log|sign) ?in again|re-?authenticate|\bunauthenticated\b|\b401 unauthorized/,
  /authentication[ _](?:failed|error|required)|no authentication|auth method/,
  /(?:must|please) (?:specify|set|provide) .{0,30}api[ _-]?key/,
  /(?:invalid|incorrect|missing|expired|revoked|no) (?:[\w-]+ )?(?:x-)?(?:api[ _-]?key|credentials)/,
  /(?:api[ _-]?key|(?:oauth|access|refresh) token|login).{0,30}(?:invalid|not valid|missing|expired|revoked)/,
);

export const UNKNOWN_MODEL = anyOf(
  /(?:unknown|invalid|unsupported|no such|unrecognized) model|issue with the selected model/,
  /\bmodels?\b.{0,80}(?:not[ _]?found|does not exist|not supported|is not available)|ModelNotFound/,
);

/** No server answered. */
export const UNREACHABLE = anyOf(
  /\b(?:ECONNREFUSED|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ENOTFOUND)\b|\bdns error/,
  /connection (?:refused|failed|error)|(?:could not|cannot|unable to) connect|fetch failed/,
);

export const OUTAGE = anyOf(
  UNREACHABLE,
  /overloaded|at capacity|high demand|(?:service|temporarily|currently) unavailable|bad gateway/,
  /internal (?:server )?error|\bserver_error\b|error occurred while processing your request/,
  /stream (?:disconnected|ended)|connection (?:closed|lost|reset)|premature close/,
  /(?:^|: )terminated\b|other side closed|error decoding response body/,
  /request timed out|deadline (?:exceeded|expired)|\b(?:ECONNRESET|ETIMEDOUT)\b|socket hang up/,
);

/** An HTTP status, where it is plainly one. */
export const STATUS =
  /(?:^|\b(?:status(?: code)?|HTTP|API error|error code|request rejected)\W{1,3})([45]\d\d)\b/i;
