<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.java</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>opennlp.uima.tokenize.SimpleTokenizer</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>OpenNlpTokens</name>
    <configurationParameters>
      <configurationParameter><name>opennlp.uima.SentenceType</name><type>String</type></configurationParameter>
      <configurationParameter><name>opennlp.uima.TokenType</name><type>String</type></configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair><name>opennlp.uima.SentenceType</name><value><string>org.apache.uima.examples.tokenizer.Sentence</string></value></nameValuePair>
      <nameValuePair><name>opennlp.uima.TokenType</name><value><string>opennlp.uima.Token</string></value></nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports><import location="Types.xml"/></imports>
    </typeSystemDescription>
  </analysisEngineMetaData>
</analysisEngineDescription>
