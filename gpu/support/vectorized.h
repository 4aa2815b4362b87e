#pragma once

/// Compiles a function once for each width of x86 vector, and picks among them when the program starts.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define LAUNCHSCOPE_VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define LAUNCHSCOPE_VECTORIZED
#endif
