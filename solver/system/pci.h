// The one name of a GPU that does not depend on which GPUs a process is shown.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[20]; // "0000:c1:00.0", or empty if unknown
} PciAddress;

static inline PciAddress pci_address(unsigned domain, unsigned bus, unsigned slot,
                                     unsigned function) {
    PciAddress address;
    snprintf(address.text, sizeof address.text, "%04x:%02x:%02x.%x", domain, bus & 0xff,
             slot & 0x1f, function & 7);
    return address;
}

// Takes DOMAIN:BUS:SLOT.FUNCTION, in any letter case and with any number of leading zeros. Anything
// else gives an empty address.
static inline PciAddress pci_address_parse(const char *text) {
    static const char ENDS[] = "::.";
    static const unsigned long MOST[] = {0xffffffff, 0xff, 0x1f, 7};
    unsigned parts[4];
    for (int at = 0; at < 4; at++) {
        char *end = nullptr;
        unsigned long part = strtoul(text, &end, 16);
        if (end == text || *end != ENDS[at] || part > MOST[at])
            return (PciAddress){""};
        parts[at] = (unsigned)part;
        text = end + 1;
    }
    return pci_address(parts[0], parts[1], parts[2], parts[3]);
}

static inline bool pci_address_same(PciAddress a, PciAddress b) {
    return a.text[0] && strcmp(a.text, b.text) == 0;
}
