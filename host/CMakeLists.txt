foreach(folder base model rules manifest config encode solver reference plan http extender kube live report cli)
  add_subdirectory(${folder})
endforeach()
