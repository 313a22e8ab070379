"""Rasa's own loaders and Validator, which run nothing and ask for no licence."""

from __future__ import annotations

import copy
import logging
import os
from contextlib import chdir
from pathlib import Path

from recourse.errors import ProjectError
from recourse.rasa.launcher import REST_CHANNEL

# Nothing here may reach the network.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("RASA_TELEMETRY_ENABLED", "false")

import rasa.dialogue_understanding.patterns as default_patterns
import rasa.engine.validation as graph_checks
from rasa.core.config.configuration import Configuration
from rasa.core.run import create_input_channels
from rasa.e2e_test.utils.io import read_test_cases
from rasa.engine.recipes.recipe import Recipe
from rasa.shared.core.flows.yaml_flows_io import YAMLFlowsReader
from rasa.shared.exceptions import RasaException
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.utils.log_utils import configure_structlog
from rasa.validator import Validator

_VALIDATOR_CHECKS = (
    "verify_domain_validity",
    "verify_flows",
    "verify_nlu",
    "verify_slot_mappings",
    "verify_slot_validation",
    "verify_config_language",
    "verify_prompt_templates",
    "validate_CALM_slot_mappings",
    "validate_button_payloads",
    "validate_conditional_response_variation_predicates",
    "check_for_no_empty_parenthesis_in_responses",
)
# These say nothing of their own, or cannot be reached without sub-agents or Rasa's defaults.
_HARMLESS_PATTERNS = {
    "pattern_collect_information",
    "pattern_validate_slot",
    "pattern_session_end",
    "pattern_customer_satisfaction",
    "pattern_external_agent_processing",
}


def check(root: Path, domain: Path = Path("domain")) -> None:
    configure_structlog(logging.ERROR)
    with chdir(root):
        try:
            _check_project(domain)
        except (RasaException, TypeError) as error:
            raise ProjectError(f"Rasa cannot load the project: {error}") from error


def _check_project(domain: Path) -> None:
    configuration = Configuration.initialise_endpoints(Path("endpoints.yml"))
    configuration.initialise_sub_agents(None).initialise_credentials(Path("integrations.yml"))
    importer = TrainingDataImporter.load_from_config("config.yml", str(domain), ["data"])
    validator = Validator.from_importer(importer)
    if failed := [name for name in _VALIDATOR_CHECKS if not getattr(validator, name)()]:
        raise ProjectError(f"Rasa's Validator fails {', '.join(failed)}, for the reasons above")

    defaults_file = Path(default_patterns.__path__[0], "default_flows_for_patterns.yml")
    defaults = YAMLFlowsReader.read_from_file(defaults_file).flow_ids
    if kept := defaults - importer.get_user_flows().flow_ids - _HARMLESS_PATTERNS:
        raise ProjectError(f"Rasa's default {', '.join(sorted(kept))} would speak: override it")

    config = importer.get_config()
    graph = Recipe.recipe_for_name(config["recipe"]).graph_config_for_recipe(config, {})
    graph_checks.validate(graph)
    graph_checks.validate_command_generator_setup(graph)
    graph_checks.validate_flow_component_dependencies(
        importer.get_flows(), importer.get_domain(), importer.get_stories(), graph
    )

    credentials = copy.deepcopy(configuration.credentials)
    if (
        credentials is None
        or REST_CHANNEL not in credentials.channels
        or "rest" in credentials.channels
    ):
        raise ProjectError(f"integrations.yml must name {REST_CHANNEL}, and not Rasa's own `rest`")
    if "inspector" in credentials.channels:
        # With interruptions on, building the channel would download a model.
        credentials.channels["inspector"]["interruptions"] = {"enabled": False}
    create_input_channels(None, credentials)
    create_input_channels(REST_CHANNEL, credentials)
    if Path("tests/e2e").is_dir():
        read_test_cases("tests/e2e")
