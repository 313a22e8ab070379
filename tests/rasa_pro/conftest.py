import pytest

from recourse.project import PROJECT_ROOT
from tests.support.rasa_classes import from_rasa


@pytest.fixture(scope="session")
def project():
    configuration = from_rasa("rasa.core.config.configuration.Configuration")
    configuration.initialise_endpoints(PROJECT_ROOT / "endpoints.yml").initialise_sub_agents(None)
    importer = from_rasa("rasa.shared.importers.importer.TrainingDataImporter")
    files = (str(PROJECT_ROOT / name) for name in ("config.yml", "domain", "data"))
    return importer.load_from_config(next(files), next(files), list(files))


@pytest.fixture
def tracker(project):
    domain = project.get_domain()
    return from_rasa("rasa.shared.core.trackers.DialogueStateTracker")("caller", domain.slots)
