# What is installed beside the program, and the Debian package that `cpack` makes of it all.

set(open_to_all OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${open_to_all})

# Examples are not kept with the docs, which slim images leave out.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/muster
  PATTERN .* EXCLUDE
  PATTERN __pycache__ EXCLUDE
  PATTERN *.sh PERMISSIONS ${open_to_all})
install(FILES prometheus/prometheus.yml prometheus/alerts.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/muster/prometheus)
# A build without the page bundles nothing. Slim images keep a file of this name, and no other docs.
install(FILES ${PROJECT_SOURCE_DIR}/service/dashboard/dist/licences.txt TYPE DOC RENAME copyright OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# The unit names /usr/bin/muster, so `cmake --install` leaves these to the package.
install(FILES systemd/muster.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES systemd/muster.env DESTINATION /etc/muster PERMISSIONS OWNER_READ OWNER_WRITE
  COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_PACKAGE_CONTACT "The Muster project")
set(CPACK_PACKAGE_DESCRIPTION "Muster simulates battles of up to millions of agents. It takes orders over
HTTP, sends what happens as Server-Sent Events, and has a dashboard.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${open_to_all})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian/require_dashboard.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What symbols do not show: webhooks over HTTPS, and the options and SQL of newer libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "ca-certificates, libcurl4 (>= 7.85), libmicrohttpd12 (>= 0.9.75), libsqlite3-0 (>= 3.37)")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
