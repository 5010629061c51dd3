# Makes the inputs of scripts/time-commands, once, under $inputs.

# Runs the command in a new folder, unless an earlier run has finished it. Sets $folder.
made_once() { # NAME COMMAND...
  folder=$inputs/$1
  [[ ! -d $folder ]] || return 0
  echo "making $1" >&2
  rm -rf "$folder.partial" && mkdir "$folder.partial" && cd "$folder.partial"
  "${@:2}"
  cd "$work" && mv "$folder.partial" "$folder"
}

mesh_body() { # DIMENSION CELLS
  clock gmsh "-$1" -setnumber dimension "$1" -setnumber cells "$2" "$parts/body.geo" -o 41.msh
  "$lockstep" mesh info 41.msh --json | jq .cells >cells
}

# Sets $mesh to a Gmsh file, and $cells to its true count.
body() { # DIMENSION CELLS
  made_once "$1d-$2" mesh_body "$1" "$2"
  mesh=$folder/41.msh cells=$(<"$folder/cells")
}

write_formats() {
  clock gmsh "$mesh" -save -format msh41 -bin -o 41-binary.msh
  clock gmsh "$mesh" -save -format msh22 -o 22.msh
  clock gmsh "$mesh" -save -format msh22 -bin -o 22-binary.msh
  clock gmsh "$mesh" -save -o mesh.su2
  gzip <"$mesh" >41.msh.gz
  "$parts/rewrite-mesh" <22.msh
  clock aflr3_to_cgns -l binary.lb8.ugrid mesh.cgns
  clock "$lockstep" mesh convert "$mesh" fluent.msh
  clock "$lockstep" mesh convert "$mesh" mesh.h5
}

foam_file() { # PATH CLASS, and the entries on the standard input
  { echo "FoamFile { version 2.0; format ascii; class $2; object ${1##*/}; }" && cat; } >"$1"
}

# A laminar simpleFoam case of one step, without its mesh.
write_foam_case() { # FOLDER
  mkdir -p "$1"/{0,constant,system}
  foam_file "$1/system/controlDict" dictionary <<<'startFrom startTime; startTime 0; stopAt endTime;
    endTime 1; deltaT 1; writeControl timeStep; writeInterval 1; writeFormat ascii; writePrecision 12;'
  foam_file "$1/system/fvSchemes" dictionary <<<'ddtSchemes { default steadyState; }
    gradSchemes { default Gauss linear; } laplacianSchemes { default Gauss linear corrected; }
    divSchemes { default Gauss linear; div(phi,U) bounded Gauss linearUpwind grad(U); }
    interpolationSchemes { default linear; } snGradSchemes { default corrected; }'
  foam_file "$1/system/fvSolution" dictionary <<<'solvers {
      p { solver GAMG; smoother GaussSeidel; tolerance 0; relTol 0.1; }
      U { solver smoothSolver; smoother symGaussSeidel; tolerance 0; relTol 0.1; } }
    SIMPLE { consistent yes; } relaxationFactors { equations { U 0.9; } }'
  foam_file "$1/constant/transportProperties" dictionary <<<'transportModel Newtonian; nu 0.1;'
  foam_file "$1/constant/turbulenceProperties" dictionary <<<'simulationType laminar;'
  foam_file "$1/0/U" volVectorField <<<'dimensions [0 1 -1 0 0 0 0]; internalField uniform (1 0 0);
    boundaryField { body { type noSlip; }
      far { type freestreamVelocity; freestreamValue uniform (1 0 0); value uniform (1 0 0); } }'
  foam_file "$1/0/p" volScalarField <<<'dimensions [0 2 -2 0 0 0 0]; internalField uniform 0;
    boundaryField { body { type zeroGradient; }
      far { type freestreamPressure; freestreamValue uniform 0; value uniform 0; } }'
}

mesh_foam_case() {
  write_foam_case .
  clock gmsh "$mesh" -save -format msh22 -o 22.msh
  clock gmshToFoam 22.msh
  rm -r 22.msh constant/polyMesh/{sets,*Zones}
}

write_block_mesh() { # FOLDER DIVISIONS
  foam_file "$1/system/blockMeshDict" dictionary <<<"edges (); boundary ();
    vertices ((0 0 0) (1 0 0) (1 1 0) (0 1 0) (0 0 1) (1 0 1) (1 1 1) (0 1 1));
    blocks (hex (0 1 2 3 4 5 6 7) ($2 $2 $2) simpleGrading (1 1 1));"
}
