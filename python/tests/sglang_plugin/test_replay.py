"""SGLang's own tests of constrained decoding, which its package ships, against a server with the plug-in."""

import unittest

import openai
import pytest
from sglang.test.kits.ebnf_constrained_kit import EBNFConstrainedMixin
from sglang.test.kits.json_constrained_kit import JSONConstrainedMixin
from sglang.test.kits.json_mode_kit import JSONModeMixin
from sglang.test.kits.regex_constrained_kit import RegexConstrainedMixin


class TestSGLangsOwn(JSONConstrainedMixin, JSONModeMixin, EBNFConstrainedMixin, RegexConstrainedMixin):
    model = "m"

    def __getattr__(self, name):
        """Lend the tests a TestCase's assertions. Being one would rule out a fixture with parameters."""
        return getattr(unittest.TestCase(), name)

    @pytest.fixture(autouse=True)
    def connect(self, url):
        self.base_url = url
        self.client = openai.OpenAI(base_url=url + "/v1", api_key="none")
