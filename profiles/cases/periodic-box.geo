// The box of the Taylor-Green vortex, periodic along all three axes, in unstructured tetrahedra.
//
//     gmsh -3 -setnumber divisions 16 periodic-box.geo -o periodic-box.msh

DefineConstant[ divisions = 8 ]; // cell edges along each edge of the box
DefineConstant[ named = 2 ];     // 0: no physical groups, 1: the volume, 2: also the sides
side = 2 * Pi;

SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, side, side, side};
MeshSize{ PointsOf{ Volume{1}; } } = side / divisions;

// A box's surfaces are numbered xmin, xmax, ymin, ymax, zmin, zmax.
Periodic Surface{2} = {1} Translate{side, 0, 0};
Periodic Surface{4} = {3} Translate{0, side, 0};
Periodic Surface{6} = {5} Translate{0, 0, side};

If (named >= 1)
  Physical Volume("fluid") = {1};
EndIf
If (named >= 2)
  Physical Surface("low") = {1, 3, 5};
  Physical Surface("high") = {2, 4, 6};
EndIf
