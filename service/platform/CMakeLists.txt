add_library(muster_platform STATIC address.c clock.c files.c machine.c memory_account.c memory_budget.c worker_pool.c)
target_link_libraries(muster_platform PUBLIC muster_api Threads::Threads)
