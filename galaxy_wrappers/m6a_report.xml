<tool id="m6a_report" name="m6A Report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>makes pages to browse the predicted sites</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-report
--predictions $linked($predictions)
#if $annotation
    --annotation $linked($annotation)
#end if
#if $aliases
    --aliases $linked($aliases)
#end if
#if $summary
    --summary $linked($summary)
#end if
#if $title
    --title=$quote(str($title))
#end if
--min-confidence $min_confidence
--outdir results &&
#if $keep_track
    gzip -dc results/m6a_track.bed.gz > '$track' &&
#end if
mkdir -p '$report.extra_files_path' &&
cp -R results/. '$report.extra_files_path'
@END@
    ]]></command>
    <inputs>
        <expand macro="table" name="predictions" label="Predicted sites" help="From m6A Predict."/>
        <expand macro="annotation" optional="true" help="The one that the prediction used, if any. With it, the report draws each transcript and shows where in transcripts the sites lie."/>
        <param argument="--summary" type="data" format="json" optional="true" label="Run summary" help="From m6A Predict. With it, the report names the model and the inputs."/>
        <expand macro="min_confidence" low="true" label="Confidence that a site needs to be shown"/>
        <expand macro="free_text" name="title" label="Title" help="Shown at the top of the report."/>
        <!-- Off at first, as Galaxy would preselect a new BED dataset as the next run's annotation. -->
        <param name="keep_track" type="boolean" checked="false" label="Also put the browser track in the history" help="As BED, for IGV and the UCSC Genome Browser. The report always has a link to it."/>
        <expand macro="aliases"/>
    </inputs>
    <outputs>
        <data name="track" format="bed" label="${tool.name} on ${on_string}: track">
            <filter>keep_track</filter>
        </data>
        <expand macro="result" name="report" format="html" file="results/index.html" label="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="predictions" value="predictions.tsv" ftype="tabular"/>
            <param name="annotation" value="genes.gtf.gz" ftype="gtf.gz"/>
            <param name="summary" value="run.json" ftype="json"/>
            <param name="min_confidence" value="none"/>
            <param name="title" value="-Start of chr20"/>
            <param name="keep_track" value="true"/>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="-Start of chr20"/>
                    <has_text text="Sites by confidence"/>
                    <has_text text="genome.fa"/>
                </assert_contents>
            </output>
            <output name="track" ftype="bed">
                <assert_contents>
                    <has_line_matching expression="track name=.*" n="1"/>
                    <has_line_matching expression="chr20\t.*\t[0-9]+,[0-9]+,[0-9]+" n="1376"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the table from **m6A Predict** into a small web site. It sums up how many sites there are and where in transcripts
they lie, and lets you look up a gene or region, see its sites on the transcript, and download them.

**Outputs**

- The **report**: click its eye icon. If Galaxy shows source code, an administrator has yet to allow this tool's pages.
  You can always download the dataset, unpack it and open *index.html*.
- If you ask for it, a **track** of the sites for IGV or the UCSC Genome Browser.
    ]]></help>
    <expand macro="citations"/>
</tool>
