add_library(muster_support STATIC clock.c files.c machine.c memory_budget.c worker_pool.c)
target_link_libraries(muster_support PUBLIC muster_api Threads::Threads)
