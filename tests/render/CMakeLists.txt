billow_test(view-logic quality.cpp view.cpp)
