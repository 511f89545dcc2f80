add_library(muster_matchup STATIC chance.c intervals.c matchup.c result.c)
target_link_libraries(muster_matchup PUBLIC muster_platform)
