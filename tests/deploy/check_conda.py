from nextflow.pipeline import Pipeline, assert_same_as_the_tools


def test_the_pipeline_gives_the_local_results(tmp_path):
    pipeline = Pipeline(tmp_path)
    pipeline.precede("m6a-predict", "exit 1")  # only the environment's own tool can succeed
    pipeline.run("-profile", "test,conda", config="conda.useMicromamba = true")
    assert_same_as_the_tools(pipeline)
