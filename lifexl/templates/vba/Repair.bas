Attribute VB_Name = "Repair"
' When LibreOffice saves the workbook, it drops the buttons' macros and the shortcuts.
' Running any macro from the menu puts them back.
Option Explicit
Option Private Module

Private mIsReconnected As Boolean

Public Sub Reconnect()
    Dim target As Object, verb As Variant

    If mIsReconnected Then Exit Sub
    mIsReconnected = True
    For Each target In Book().Worksheets
        For Each verb In Array("Step", "Run", "Back", "Reset", "Random", "Clear")
            If WasLoose(target, "Life" & verb) Then ReconnectKeys
        Next verb
    Next target
End Sub

Private Function WasLoose(ByVal target As Object, ByVal macroName As String) As Boolean
    Dim button As Object

    On Error GoTo NoButton
    #If LibreOffice Then
        Dim kind As Object, script As Object

        Set kind = CreateUnoStruct("com.sun.star.beans.PropertyValue")
        Set script = CreateUnoStruct("com.sun.star.beans.PropertyValue")
        kind.Name = "EventType": kind.Value = "Script": script.Name = "Script"
        script.Value = "vnd.sun.star.script:VBAProject.Life." & macroName & "?language=Basic&location=document"
        For Each button In target.Range("A1").CellRange.Spreadsheet.DrawPage
            If button.Name = macroName & "Button" And UBound(button.Events.getByName("OnClick")) < 0 Then
                button.Events.replaceByName "OnClick", _
                    CreateUnoValue("[]com.sun.star.beans.PropertyValue", Array(kind, script))
                WasLoose = True
            End If
        Next button
        Exit Function
    #End If
    Set button = target.Shapes(macroName & "Button")
    WasLoose = (button.OnAction = "")
    If WasLoose Then button.OnAction = macroName
NoButton:
End Function

Private Sub ReconnectKeys()
    Dim shortcut As Variant, macroName As String

    On Error Resume Next
    For Each shortcut In Array("NStep", "MRun", "JBack", "KToggle")
        macroName = "LifeKey" & Mid$(shortcut, 2)
        If Host.IsLibreOffice() Then
            Host.BindKey "^+" & LCase$(Left$(shortcut, 1)), macroName
        Else
            Application.MacroOptions Macro:=macroName, HasShortcutKey:=True, ShortcutKey:=Left$(shortcut, 1)
        End If
    Next shortcut
End Sub
