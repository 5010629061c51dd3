// Schaefer and Turek's channel with a cylinder, in triangles: gmsh -2 cylinder.geo
// `size` is that of the triangles on the cylinder.
DefineConstant[size = 0.001];

Point(1) = {0, 0, 0, 8 * size};
Point(2) = {2.2, 0, 0, 30 * size};
Point(3) = {2.2, 0.41, 0, 30 * size};
Point(4) = {0, 0.41, 0, 8 * size};
Point(5) = {0.2, 0.2, 0};
For quarter In {0 : 3}
  Point(6 + quarter) = {0.2 + 0.05 * Cos(quarter * Pi / 2), 0.2 + 0.05 * Sin(quarter * Pi / 2), 0, size};
EndFor
For side In {0 : 3}
  Line(1 + side) = {1 + side, 1 + (side + 1) % 4};
  Circle(5 + side) = {6 + side, 5, 6 + (side + 1) % 4};
EndFor
Curve Loop(1) = {1 : 4};
Curve Loop(2) = {5 : 8};
Plane Surface(1) = {1, 2};

Physical Curve("inlet") = {4};
Physical Curve("outlet") = {2};
Physical Curve("channel") = {1, 3};
Physical Curve("cylinder") = {5 : 8};
Physical Surface("fluid") = {1};
