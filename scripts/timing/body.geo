// A ball in a box, or with -2 a disc in a square, in about `cells` graded cells. No kernel or
// reader was tuned on these.
DefineConstant[cells = 3000, dimension = 3];
SetFactory("OpenCASCADE");
If (dimension == 3)
  Box(1) = {-3, -3, -3, 6, 6, 6};
  Sphere(2) = {0.1, 0, 0, 1};
  BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};
  body() = Surface In BoundingBox{-2, -2, -2, 2, 2, 2};
  far() = Surface{:};
  far() -= body();
  Physical Surface("body") = body();
  Physical Surface("far") = far();
  Physical Volume("fluid") = {3};
  size = (1000 / cells)^(1 / 3);
Else
  Rectangle(1) = {-3, -3, 0, 6, 6};
  Disk(2) = {0.1, 0, 0, 1};
  BooleanDifference(3) = {Surface{1}; Delete;}{Surface{2}; Delete;};
  body() = Curve In BoundingBox{-2, -2, -1, 2, 2, 1};
  far() = Curve{:};
  far() -= body();
  Physical Curve("body") = body();
  Physical Curve("far") = far();
  Physical Surface("fluid") = {3};
  size = (76 / cells)^(1 / 2);
EndIf
Field[1] = MathEval;
Field[1].F = Sprintf("%g * (0.7 + 0.11 * sqrt(x^2 + y^2 + z^2))", size);
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
