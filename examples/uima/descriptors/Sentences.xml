<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.java</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>org.apache.uima.examples.tokenizer.SimpleTokenAndSentenceAnnotator</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>Sentences</name>
    <typeSystemDescription>
      <imports><import location="Types.xml"/></imports>
    </typeSystemDescription>
  </analysisEngineMetaData>
</analysisEngineDescription>
