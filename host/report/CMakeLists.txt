berth_library(report
  columns.cc json.cc table.cc
  USES berth_model)
