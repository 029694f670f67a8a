billow_test(characters detail_test.cpp fitting_test.cpp rigs_test.cpp worn_test.cpp)
