# `cpack` makes a Debian package of what install.cmake installs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The berth authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "batch scheduler for Kubernetes that decides as kube-scheduler does")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It runs live as a scheduler, or offline to say whether pods fit, why not, and what if.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
