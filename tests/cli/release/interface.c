/* Prints the layout of each released struct and the value of each released constant. It is built twice, with the
 * released headers and with the current ones. It does not compile if a released name is gone, or if a function or a
 * field has another type. */

#include <stdio.h>

#ifdef RELEASED_HEADERS
#include "fixtures/0.1.0/include/granary_runtime_map.h"
#else
#include "granary_runtime_map.h"
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define KEEPS_TYPE(name, address, pointer) \
  _Static_assert(_Generic(address, pointer: 1, default: 0), name " must keep its released type")
#define CONSTANT(name) printf("%s = %d\n", #name, (int)(name))
#define TYPE(type) printf("%s has size %zu and alignment %zu\n", #type, sizeof(type), _Alignof(type))
#define FIELD(type, field, pointer)                          \
  KEEPS_TYPE(#type "." #field, &((type*)0)->field, pointer); \
  printf("%s.%s is at %zu\n", #type, #field, offsetof(type, field))
#define FUNCTION(name, pointer) KEEPS_TYPE(#name, &name, pointer)
/* NOLINTEND(bugprone-macro-parentheses) */

int main(void) {
#include "fixtures/0.1.0/interface.inc"
  return 0;
}
