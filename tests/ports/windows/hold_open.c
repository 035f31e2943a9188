/* Holds a file as Excel does, for writing and shared only with readers, until its input ends. */
#include <stdio.h>
#include <windows.h>

int main(int count, char** words) {
  if (count != 2) return 2;
  HANDLE file = CreateFileA(words[1], GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL,
                            OPEN_EXISTING, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) return 1;
  puts("holding");
  fflush(stdout);
  getchar();
  return 0;
}
