// The floor for a cook that finds nothing to do: one stat for each path on standard input.

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

int main(void) {
  char path[4096];
  while (fgets(path, sizeof path, stdin) != NULL) {
    struct stat facts;
    path[strcspn(path, "\n")] = '\0';
    if (stat(path, &facts) != 0) return 1;
  }
  return 0;
}
