<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.java</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="sentences"><import location="Sentences.xml"/></delegateAnalysisEngine>
    <delegateAnalysisEngine key="opennlp"><import location="OpenNlpTokens.xml"/></delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>Tokens</name>
    <flowConstraints>
      <fixedFlow><node>sentences</node><node>opennlp</node></fixedFlow>
    </flowConstraints>
  </analysisEngineMetaData>
</analysisEngineDescription>
