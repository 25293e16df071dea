import os
import shutil

import pytest

from lab.cluster import Cluster, is_installed
from plane import Plane, install_berth
from proxy import Proxy


@pytest.fixture(scope="session")
def programs():
    if not is_installed() and not shutil.which("micromamba"):
        how = "the control plane comes from conda-forge: install micromamba, or set KUBELAB_PREFIX"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(how)


@pytest.fixture(scope="session")
def cluster(programs):
    with Cluster() as started:
        started.start_controllers(
            "deployment", "replicaset", "statefulset", "job", "persistentvolume-binder", "resourceclaim-controller"
        )
        yield started


@pytest.fixture(scope="session")
def token(cluster):
    return install_berth(cluster)


@pytest.fixture
def plane(cluster, token, tmp_path):
    with Plane(cluster, token, tmp_path) as each:
        yield each


@pytest.fixture
def proxy(cluster):
    with Proxy(cluster) as each:
        yield each
