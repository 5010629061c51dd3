# Takes samples for scripts/time-commands. Each is a line of JSON in $samples.

# Names the row, and the size of its input, for the samples that follow.
row() { feature=$1 size=${2:-1} unit=${3:-}; }

sample() { # KIND LABEL VALUE [BYTES] [LIMIT]
  jq --null-input --compact-output --arg feature "$feature" --argjson size "$size" --arg unit "$unit" \
    --arg kind "$1" --arg name "$2" --argjson value "$3" --argjson bytes "${4:-null}" \
    --argjson limit "${5:-null}" '$ARGS.named' >>"$samples"
}

calculate() { jq --null-input "$1"; }

# Sets $seconds, and $bytes to the peak memory of the largest process. The exit code must match
# $expected, or else be 0.
clock() {
  local status=0 start=$EPOCHREALTIME
  /usr/bin/time --quiet --format %M --output memory "$@" >log 2>&1 || status=$?
  seconds=$(calculate "$EPOCHREALTIME - $start")
  bytes=$(($(<memory) * 1024))
  [[ $status =~ ^(${expected:-0})$ ]] || {
    tail log >&2
    echo "time-commands: exit code $status from: $*" >&2
    exit 3
  }
}

# Lockstep's command.
timed() {
  clock "$lockstep" "$@"
  sample own lockstep "$seconds" "$bytes"
}

# A part of the last run, as an expression on its record.
timed_part() { sample own lockstep "$(jq "$1" run/run.json)"; }

# Another program at the same job, which Lockstep must not be slower than.
peer() { # LABEL COMMAND...
  clock "${@:2}"
  sample peer "$1" "$seconds" "$bytes"
}

floor() { sample floor "$1" "$2"; } # LABEL SECONDS
target() { sample target "$1" "$2" null "$3"; } # LABEL VALUE LIMIT

# Sets $seconds to the time in which dd writes as many bytes as the files hold, and flushes them.
clock_disk() {
  clock dd if=/dev/zero of=zeros bs=1M conv=fsync iflag=count_bytes count="$(cat "$@" | wc -c)"
  seconds=$(sed -n 's/.* copied, \(.*\) s,.*/\1/p' log)
  rm zeros
}

disk_floor() { clock_disk "$@" && floor disk "$seconds"; }

reading_floor() { clock cksum "$@" && floor cksum "$seconds"; }

# The sum of the roofline floors of the last run's kernels, for one step.
roofline_floor() {
  local ceilings=ceilings-$(jq .ranks run/run.json)
  [[ -d $ceilings ]] || clock "$lockstep" run ball --ranks "${ceilings#*-}" --out "$ceilings" \
    --set instruments.ceilings=yes
  floor roofline "$(jq --slurp '.[0].ceilings as $top | .[1] | [.kernels[] |
    [(.bytes_per_step // 0) / $top.bandwidth, (.flops_per_step // 0) / $top.peak_flops] | max] | add' \
    "$ceilings/run.json" run/run.json)"
}
