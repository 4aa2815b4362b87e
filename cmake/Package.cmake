# What `cmake --install` puts in place, and the Debian package of it.

include(GNUInstallDirs)
foreach(program launchscope launchscope-engine)
    install(TARGETS ${program})
    install(CODE "file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/${program}\")")
endforeach()
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(manual ${PROJECT_BINARY_DIR}/launchscope.1)
add_custom_command(OUTPUT ${manual}.gz
    COMMAND launchscope --manual > ${manual}
    COMMAND gzip -9nf ${manual}
    DEPENDS launchscope COMMENT "Writing the manual page")
add_custom_target(manual ALL DEPENDS ${manual}.gz)
install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES resources/desktop/launchscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/desktop/launchscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES resources/desktop/launchscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The launchscope developers <launchscope@localhost>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
"Traces a CUDA kernel, on a GPU or in an interpreter, and draws which thread
handled each element, what went wrong, and where the time went. The built-in
workloads and lessons need no NVIDIA software.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these at run time: the X11 and offscreen platforms, the icon's format, and the fonts.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6, fonts-inter, fonts-dejavu-core")
# These build a user's whole program, and run it in a sandbox.
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", bubblewrap, g++, binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-pip, shared-mime-info")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qt6-wayland, openssh-client")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
