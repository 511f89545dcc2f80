add_library(core_test_support STATIC support/battle.c support/generator.c support/cases.c)
target_link_libraries(core_test_support PUBLIC muster_platform PkgConfig::CMOCKA)

foreach(name life targeting attack orders idle_tasks damage projectiles debuffs animation collision terrain spawn
        fx_hosts fx_pools lockstep memory scenarios crowds routes brute_force grid_update time_limit rules
        maps edits buildings map_routes crowd_cases fight_cases option_cases liveness group_orders
        unit_orders unit_options smac selectors effects statuses abilities weapons alliances triggers powers report manual_teams)
  muster_add_test(core_${name} SOURCES ${name}_test.c LIBRARIES core_test_support)
  set_tests_properties(core_${name} PROPERTIES LABELS threadless)
endforeach()
muster_add_test(core_threads SOURCES threads_test.c LIBRARIES core_test_support)
muster_add_test(core_simulator SOURCES simulator/simulator_test.c simulator/ledger.c simulator/machines.c
                simulator/report.c simulator/geometry.c simulator/renderer.c LIBRARIES core_test_support)

# Hundreds of millions of agent-steps, on paths that the other suites take under the sanitizers too.
set_tests_properties(core_scenarios core_crowds core_routes core_crowd_cases PROPERTIES LABELS long)
# The longest suites start first, so that they use the cores while those of the service wait.
set_tests_properties(core_crowds core_routes core_simulator PROPERTIES COST 100)
