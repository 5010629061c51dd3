# What scripts/time-commands times: a function for each group.

SCALES=(1 10 100)

answer() { # LABEL ARGUMENT...
  row "$1"
  timed "${@:2}"
  target 'Seconds for a command that runs no solver' "$seconds" 0.1
}

group_start_up() {
  body 3 1000
  rm -rf study
  clock "$lockstep" run ball --out run --force
  small_study 5
  clock "$lockstep" bench study.ini --out study
  answer '`--help`' --help
  row '`doctor`, which starts every solver'
  timed doctor
  answer '`run --dry-run`' run tgv --dry-run
  answer '`bench --dry-run`' bench quick --dry-run
  answer '`verify --dry-run`' verify --dry-run
  answer '`place` on LUMI-G' place --machine lumi-g
  answer '`mesh info`' mesh info "$mesh"
  answer '`mesh convert`' mesh convert "$mesh" out.h5 --force
  answer '`mesh make`' mesh make out.msh --set mesh.cells=1000 --force
  answer '`report` on 5 launches' report study
  expected='0|4' answer '`compare` on 5 launches' compare study study
  answer '`diff` of equal runs' diff run run --out difference --force
  row '100 steps on 8,000 cells at order 3'
  timed run tgv --set mesh.cells=8000 --set scheme.order=3 --set time.steps=100 --set time.end=none \
    --out run --force
  target 'Seconds for 100 steps on 8,000 cells' "$seconds" 6
}

reader() { # LABEL FILE
  row "Read $1" "$cells" cells
  timed mesh info "$2"
}

group_meshes() {
  local formats foam divisions
  for scale in "${SCALES[@]}"; do
    body 3 $((10000 * scale))
    made_once "formats-$scale" write_formats && formats=$folder
    made_once "foam-$((10000 * scale))" mesh_foam_case && foam=$folder
    for file in "Gmsh 4.1, text:$mesh" "Gmsh 4.1, binary:$formats/41-binary.msh" \
      "Gmsh 2.2, text:$formats/22.msh" "Gmsh 2.2, binary:$formats/22-binary.msh"; do
      reader "${file%%:*}" "${file#*:}"
      peer 'gmsh -check' gmsh "${file#*:}" -check
    done
    # Gmsh can also stop after parsing, with no faces found and nothing checked.
    reader 'Gmsh 4.1, binary, beside bare parsing' "$formats/41-binary.msh"
    clock gmsh "$formats/41-binary.msh" -parse_and_exit
    floor 'gmsh -parse_and_exit' "$seconds"
    reader CGNS "$formats/mesh.cgns"
    peer cgnscheck cgnscheck "$formats/mesh.cgns"
    reader OpenFOAM "$foam/constant/polyMesh"
    peer checkMesh checkMesh -case "$foam"
    for file in "Gmsh, gzipped:41.msh.gz" SU2:mesh.su2 "UGRID, text:text.ugrid" \
      "UGRID, binary:binary.lb8.ugrid" UCNS3D:GRID.cel Fluent:fluent.msh HDF5:mesh.h5; do
      reader "${file%%:*}" "$formats/${file#*:}"
      reading_floor "$formats/${file#*:}"
    done

    rm -rf case && write_foam_case case
    row 'Convert Gmsh to HDF5' "$cells" cells
    timed mesh convert "$formats/22.msh" out.h5 --force
    peer gmshToFoam gmshToFoam -case case "$formats/22.msh"
    row 'Convert OpenFOAM to Fluent' "$cells" cells
    timed mesh convert case/constant/polyMesh out.msh --force
    peer foamMeshToFluent foamMeshToFluent -case case
    row 'Convert Fluent to HDF5' "$cells" cells
    timed mesh convert "$formats/fluent.msh" out.h5 --force
    peer fluent3DMeshToFoam fluent3DMeshToFoam -case case "$formats/fluent.msh"

    divisions=$(calculate "10000 * $scale | cbrt | round")
    row 'Make a box' $((divisions ** 3)) cells
    timed mesh make out.h5 --force --set "mesh.divisions=$divisions $divisions $divisions"
    write_block_mesh case "$divisions"
    peer blockMesh blockMesh -case case
    for aircraft in lm1021 crm; do
      clock "$lockstep" mesh make out.h5 --force --set mesh.geometry=$aircraft --set mesh.cells=$((10000 * scale))
      row "Make \`$aircraft\`" "$(sed -n 's/^Wrote \([0-9]*\) .*/\1/p' log)" cells
      sample own lockstep "$seconds" "$bytes"
      disk_floor out.h5
    done
  done
}

# Runs body.ini on $mesh, into the folder `run`.
solve() { clock "$lockstep" run "$parts/body.ini" --set "mesh.file=$mesh" --out run --force "$@"; }

# One row for the whole command, which is what grows with the mesh; its step stands beside the floor.
solver_row() { # LABEL DIMENSION ARGUMENT...
  for scale in "${SCALES[@]}"; do
    body "$2" $((($2 == 3 ? 500 : 2000) * scale))
    row "$1, $2D" "$cells" cells
    solve --threads 2 "${@:3}"
    sample own lockstep "$seconds" "$bytes"
    sample compared step "$(jq .seconds_per_step run/run.json)"
    roofline_floor
  done
}

group_orders() {
  for dimension in 2 3; do
    for order in {1..7}; do solver_row "Order $order" $dimension --set scheme.order=$order; done
  done
}

group_schemes() {
  for dimension in 2 3; do
    for scheme in reconstruction={linear,muscl,weno,cweno,mood} variables={primitive,characteristic} riemann=roe; do
      solver_row "\`${scheme#*=}\`" $dimension --set scheme.order=3 --set "scheme.$scheme"
    done
  done
}

group_variants() {
  for variant in aos-cpu flat-scalar flat-gpu aos-gpu; do
    solver_row "\`$variant\`" 3 --set scheme.order=3 --variant $variant
  done
}

chore() { # LABEL NAME
  row "$1" "$cells" cells
  timed_part ".chores.$2 | .seconds / .count"
}

group_output() {
  for scale in "${SCALES[@]}"; do
    body 3 $((3000 * scale))
    # Enough steps that the first touch of memory does not decide a mean.
    solve --ranks 2 --set time.steps=$((8 + 400 / scale)) --set checkpoint.every=$((2 + 40 / scale)) \
      --set output.fields=all --set 'output.probes=2 0 0, 0 2 0'
    for phase in 'Partition:partition' 'Stencils and operators:operators' 'Fill the layout:storage'; do
      row "${phase%:*}" "$cells" cells
      timed_part ".setup_phases.${phase#*:}"
    done
    chore 'Diagnostics and forces' history
    floor step "$(jq .seconds_per_step run/run.json)"
    chore Probes probes
    floor step "$(jq .seconds_per_step run/run.json)"
    row 'Diagnostics and forces' "$cells" cells
    target 'Diagnostics, forces and probes, over the step' \
      "$(jq '([.chores["history", "probes"] | .seconds / .count] | add) / .seconds_per_step' run/run.json)" 0.05
    chore Fields fields
    disk_floor run/fields/*
    chore Checkpoint checkpoint
    disk_floor run/checkpoint.h5
    ((scale < 100)) || target "A checkpoint, over the disk's time" \
      "$(jq ".chores.checkpoint | .seconds / .count / $seconds" run/run.json)" 2
    mv run/checkpoint.h5 .
    solve --ranks 2 --restart checkpoint.h5 --set time.steps=1
    chore Restart restart
    reading_floor checkpoint.h5
  done
}

group_coupled() {
  for scale in "${SCALES[@]}"; do
    body 3 $((3000 * scale))
    made_once "foam-$((3000 * scale))" mesh_foam_case
    rm -rf case && cp -R "$folder" case
    row 'Coupled: read, one step, write' "$cells" cells
    timed run case --out run --force --set coupled.tolerance=none
    clock simpleFoam -case case
    floor simpleFoam "$seconds"
    clock "$lockstep" run "$folder" --out run --force --set time.steps=8 --set coupled.tolerance=none
    row 'Coupled: set-up' "$cells" cells
    timed_part .setup_seconds
    row 'Coupled: assembly' "$cells" cells
    timed_part .kernels.assembly.seconds_per_step
    row 'Coupled: a Krylov iteration' "$cells" cells
    timed_part '([.kernels["preconditioner", "krylov"].seconds_per_step] | add) * .timed_steps
      / .coupled.timed_krylov_iterations'
  done
}

small_study() { # LAUNCHES
  printf '%s\n' '[small]' 'case = tgv' 'mesh.cells = 216' 'scheme.order = 2' 'instruments.ceilings = no' \
    'time.steps = 10' "mesh.seed = $(seq -s ', ' $(($1 / 5)))" 'mesh.jitter = 0.1' 'repeats = 5' >study.ini
}

# The time inside the solvers that a command has started.
solvers_floor() {
  floor solvers "$(find "$1" -name run.json -exec cat {} + |
    jq --slurp 'map(.setup_seconds + .steps * (.seconds_per_step // 0)) | add')"
}

group_harness() {
  for scale in "${SCALES[@]}"; do
    small_study $((5 * scale))
    row '`bench`' $((5 * scale)) launches
    timed bench study.ini --out study --force
    solvers_floor study
    row '`report`' $((5 * scale)) launches
    timed report study
    reading_floor study/launches/*/*
    row '`compare`' $((5 * scale)) launches
    expected='0|4' timed compare study study
    reading_floor study/launches/*/run.json
    row '`place`' $((8 * scale)) ranks
    HWLOC_SYNTHETIC="package:2 l3:$scale core:4 pu:2" timed place --ranks $((8 * scale))

    body 3 $((500 * scale))
    printf '%s\n' '[body]' "case = $parts/body.ini" "mesh.file = $mesh" 'scheme.order = 3' 'time.steps = 3' \
      'ranks = 2' 'invariances = rerun, layout, partition, restart' >study.ini
    row '`verify`' "$cells" cells
    timed verify study.ini --out verified --force
    solvers_floor verified
    solve --set scheme.order=3 --set time.steps=3 && rm -rf other && mv run other
    solve --set scheme.order=3 --set time.steps=3 --set flow.prandtl=0.7100001
    row 'The mismatch search' "$cells" cells
    expected=1 timed diff run other --out difference --force
    solvers_floor difference
  done
}

# The settings of the study `paper`, on two ranks, with as many cells on a core as its first node has.
group_paper() {
  for problem in tgv:3 tgv:4 tgv:5 lm1021:4 crm:5; do
    row "100 steps of \`${problem%:*}\` at order ${problem#*:}"
    timed run "${problem%:*}" --ranks 2 --out run --force --set "scheme.order=${problem#*:}" \
      --set mesh.cells=74088 --set scheme.sectors=linear --set scheme.central_weight=0.99 \
      --set time.steps=100 --set time.end=none --set time.residual=0 --set output.fields=none
    target "Set-up, over the whole of the paper's benchmark" "$(jq ".setup_seconds / $seconds" run/run.json)" 0.25
  done
}

# The README's two commands, in a fresh clone of the last commit.
group_build() {
  rm -rf clone && git clone --quiet "$root" clone
  for script in demo test; do
    row "\`scripts/$script\`"
    clock "clone/scripts/$script"
    sample own lockstep "$seconds" "$bytes"
  done
}
