# The rows and targets of judge.jq, as Markdown.

def digits(count): if . == null then "" elif . == 0 then "0" else
  (count - 1 - (log10 | floor)) as $places
  | if $places > 0 then (. * pow(10; $places) | round) / pow(10; $places) else round end | tostring end;
def line: "| " + join(" | ") + " |";
def head: line, "|" + "---|" * length;

(["Feature", "Largest", "Seconds at each size", "MB", "Growth: time; memory", "Beside", "Ratio"] | head),
(.rows[] | .points[-1] as $largest | [
  .feature,
  (if .unit == "" then "" else "\($largest.size) \(.unit)" end),
  (.points | map(.seconds | digits(2)) | join("; ")),
  ($largest.bytes | if . then . / 1e6 | digits(1) else "" end),
  ([.time_growth, .memory_growth | values | digits(3)] | join("; ")),
  $largest.beside // "",
  ($largest.ratio | digits(2))] | line),
"",
(["Target", "Limit", "Worst", "Missed by"] | head),
(.targets[] | [.name, (.limit | tostring), (.worst | digits(3)), (.missed_by | join("; "))] | line)
