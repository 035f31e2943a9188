// Emscripten adds this to the JavaScript of the module that reads the computer's files.
/* global fs:writable, FS, Module */
/* exported fs */
fs = Module.disk.calls;
FS.cwd = Module.disk.currentFolder;
