#include "solver/case/openfoam/harmless.h"

#include <string.h>

#include "solver/case/openfoam/import.h"

#define MODEL_FILES "constant/turbulenceProperties constant/momentumTransport"

const HarmlessInput FOAM_HARMLESS_INPUT[] = {
    {"system/controlDict",
     "writeControl writeInterval writePrecision writeCompression purgeWrite timeFormat "
     "timePrecision graphFormat runTimeModifiable DebugSwitches InfoSwitches OptimisationSwitches "
     "cacheTemporaryObjects profiling libs startTime adjustTimeStep maxCo maxDeltaT"},
    {"system/fvSolution",
     "solvers relaxationFactors cache potentialFlow PISO PIMPLE SIMPLE *MPLE/consistent "
     "*MPLE/momentumPredictor *MPLE/n*Correctors *MPLE/*esidualControl *MPLE/pRefPoint "
     "*MPLE/transportCorrectionFinal"},
    {"system/fvSchemes",
     "ddtSchemes gradSchemes/* divSchemes/* laplacianSchemes/* snGradSchemes/* fluxRequired "
     "oversetInterpolation wallDist wallDist/nRequired wallDist/updateInterval"},
    {"constant/transportProperties constant/physicalProperties", "rho *Coeffs"},
    {MODEL_FILES,
     "LES RAS laminar */printCoeffs laminar/turbulence RAS/RASModel RAS/kMin RAS/epsilonMin "
     "RAS/omegaMin RAS/SpalartAllmarasCoeffs RAS/*kEpsilonCoeffs RAS/kOmega*Coeffs RAS/*KECoeffs "
     "RAS/C3 RAS/*/C3 RAS/*Inf RAS/*/*Inf RAS/*/Ct[34] RAS/*/ck"},
    {"0/*", "boundaryField/* */*/value */*/gradient */*/inletValue */*/freestreamValue "
            "*/*/refValue */*/refGradient "
            "*/*/valueFraction */*/rho */*/psi */*/gamma */*/n */*/maxIter */*/tolerance"},
    {"0/nut", "internalField */*/Cmu"},
    {"constant/polyMesh/boundary",
     "*/physicalType */matchTolerance */separationVector */separation"},
    {"forceCoeffs",
     "libs functionObjectLibs name funcName log write* execute* output* time* rhoInf pitchAxis "
     "porosity coefficients binData"},

    {.files = "0/k 0/epsilon 0/omega 0/nuTilda 0/nut 0/v2 0/f 0/phit 0/R 0/ReThetat 0/gammaInt "
              "0/phi 0/Phi 0/uniform 0/include"},
    {.files = "0/C 0/C[xyz] 0/Cc 0/Cc[xyz] 0/V 0/Vc 0/yPlus 0/wallShearStress 0/vorticity 0/Q "
              "0/*Mean 0/*(*) 0/*:* 0/cellDist 0/*Level 0/nSurfaceLayers 0/thickness*"},
    {.files = "constant/triSurface constant/geometry constant/extendedFeatureEdgeMesh "
              "constant/boundaryData constant/polyMesh/*Zones constant/polyMesh/sets "
              "constant/polyMesh/*Level constant/polyMesh/level0Edge constant/polyMesh/cells "
              "constant/polyMesh/refinementHistory constant/polyMesh/surfaceIndex "
              "constant/polyMesh/*Dict"},
    {.files = "system/*Dict system/*Dict[.-]* system/finite-area"},
    {.files = "*.orig *.modified *.modified-* *.bak *.old *.template *.m4 *~ .* README* *.md "
              "*:Zone.Identifier *Properties-*"},
    {},
};

bool foam_is_harmless(const char *file, const char *entry_path) {
    const char *slash = strrchr(file, '/');
    for (const HarmlessInput *row = FOAM_HARMLESS_INPUT; row->files; row++) {
        if ((row->entries != nullptr) != (entry_path != nullptr))
            continue;
        bool matches_file = import_matches_any(row->files, file);
        if (entry_path ? matches_file && import_matches_any(row->entries, entry_path)
                       : matches_file || (slash && import_matches_any(row->files, slash + 1)))
            return true;
    }
    return false;
}
