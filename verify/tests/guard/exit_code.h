#pragma once

enum { GUARD_EXIT_CODE = 86 }; // of a process in which the memory guard detects a violation
