// One range, through NVIDIA's own header.
#include <nvtx3/nvToolsExt.h>

int main(void) {
    nvtxRangePushA("reference");
    nvtxRangePop();
    return 0;
}
