# The libraries of the sample, and of every layer that a platform may use, one to a line.
get_property(cooking GLOBAL PROPERTY GRANARY_ALLOWED_platforms)
list(APPEND cooking sample)
list(REMOVE_DUPLICATES cooking)
list(TRANSFORM cooking PREPEND granary_)
add_dependencies(${suite} ${cooking})
list(TRANSFORM cooking REPLACE ".+" "$<TARGET_FILE:\\0>")
list(JOIN cooking "\n" cooking)
file(GENERATE OUTPUT cooking_libraries.txt CONTENT "${cooking}")
