// In place of the generated header: a build that is specialised to order 4 in 3D.
#define EACH_INSTANCE(row) row(3, 3)
#define INSTANCE_OPTIONS "LOCKSTEP_CASE=tgv"
