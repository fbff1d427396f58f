/* Apart from the rest, because libiberty's header declares allocators with the names of ours. */
#pragma once

/* A C++ or Rust name as its source spells it, or NULL for any other. To be freed. */
char *demangle(const char *name);

/* The same, less the type that a function template returns. */
char *demangle_without_result(const char *name);
