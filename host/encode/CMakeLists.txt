berth_library(encode USES berth_rules TBB::tbb)
