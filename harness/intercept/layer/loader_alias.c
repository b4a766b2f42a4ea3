/* Only the soname and the dependency of this library matter; see CMakeLists.txt. */
