# Samples into rows and targets. Noise only adds time, so a size keeps the least of its rounds.

def in_order(key): . as $all | reduce map(key)[] as $name ([]; if index([$name]) then . else . + [$name] end)
  | map(. as $name | $all | map(select(key == $name)));
def least(kind): map(select(.kind | test(kind))) | min_by(.value);

# The cost of ten times the input, at worst. Meshes are not exactly ten times each other.
def growth(cost): [range(1; length) as $at | .[$at] as $large | .[$at - 1] as $small
  | select($large | cost) | ($large | cost) / ($small | cost) * 10 * $small.size / $large.size] | max;

def point: least("own") as $own | least("peer|floor") as $other
  | {size: .[0].size, seconds: $own.value, bytes: $own.bytes, beside: $other.name,
     is_peer: ($other.kind == "peer")}
  + if $other then {ratio: ((least("compared") // $own).value / $other.value)} else {} end;

def worst(name; limit): select(length > 0) | max_by(.value) as $worst
  | {name: name, limit: limit, worst: $worst.value, met: ($worst.value <= limit),
     missed_by: map(select(.value > limit) | .feature) | unique};

(in_order(.feature) | map({feature: .[0].feature, unit: .[0].unit, points: group_by(.size) | map(point)}
  | .time_growth = (.points | growth(.seconds)) | .memory_growth = (.points | growth(.bytes)))) as $rows
| {format: "lockstep-commands", version: 1, rows: $rows, targets: [
    ($rows | map({feature, value: .time_growth | values}) | worst("Time for ten times the input"; 12)),
    ($rows | map({feature, value: .memory_growth | values}) | worst("Memory for ten times the input"; 12)),
    ($rows | map({feature, value: .points[] | select(.is_peer) | .ratio})
      | worst("A reader or converter, over its peer"; 1)),
    (map(select(.kind == "target")) | in_order(.name)[] | .[0] as $first
      | group_by([.feature, .size]) | map(min_by(.value)) | worst($first.name; $first.limit))]}
