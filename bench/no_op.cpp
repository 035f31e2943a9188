// The least that a C++ program can cost to start.
int main() { return 0; }
